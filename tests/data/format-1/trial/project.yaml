yamaa: "1.0"
type: project
study: {id: TRIAL-A, name: TRIAL-A, description: An invented study, protocol_name: TRIAL-A}
functions: [double.yaml]
adam:
  specs: [adsl.yaml, advs.yaml]
