<?xml version="1.0" encoding="UTF-8"?>
<ODM xmlns="http://www.cdisc.org/ns/odm/v1.3" ODMVersion="1.3.2" FileType="Snapshot"
     FileOID="DEMO-01-AE" CreationDateTime="2026-07-01T12:00:00">
  <ClinicalData StudyOID="DEMO-01" MetaDataVersionOID="V1">
    <SubjectData SubjectKey="101">
      <StudyEventData StudyEventOID="LOGS">
        <FormData FormOID="AELOG">
          <ItemGroupData ItemGroupOID="AE" ItemGroupRepeatKey="1">
            <ItemData ItemOID="AE.TERM" Value="Sore throat"/>
            <ItemData ItemOID="AE.SEVERITY" Value="1"/>
            <ItemData ItemOID="AE.YEAR" Value="2026"/>
            <ItemData ItemOID="AE.MONTH" Value="3"/>
            <ItemData ItemOID="AE.DAY" Value="7"/>
          </ItemGroupData>
          <ItemGroupData ItemGroupOID="AE" ItemGroupRepeatKey="2">
            <ItemData ItemOID="AE.TERM" Value="Aches &amp; chills"/>
            <ItemData ItemOID="AE.YEAR" Value="2026"/>
            <ItemData ItemOID="AE.MONTH" Value="4"/>
          </ItemGroupData>
        </FormData>
      </StudyEventData>
    </SubjectData>
    <SubjectData SubjectKey="102">
      <StudyEventData StudyEventOID="LOGS">
        <FormData FormOID="AELOG">
          <ItemGroupData ItemGroupOID="AE" ItemGroupRepeatKey="3">
            <ItemData ItemOID="AE.TERM" Value="syncope"/>
            <ItemData ItemOID="AE.SEVERITY" Value="3"/>
            <ItemData ItemOID="AE.YEAR" Value="2026"/>
            <ItemData ItemOID="AE.DAY" Value="19"/>
          </ItemGroupData>
        </FormData>
      </StudyEventData>
    </SubjectData>
    <SubjectData SubjectKey="103">
      <StudyEventData StudyEventOID="LOGS">
        <FormData FormOID="AECHECK">
          <ItemGroupData ItemGroupOID="AECHECK">
            <ItemData ItemOID="AECHECK.ANY" Value="N"/>
          </ItemGroupData>
        </FormData>
      </StudyEventData>
    </SubjectData>
  </ClinicalData>
</ODM>
