yamaa: "1.0"
type: project
study: {id: T-1, name: T-1, description: An invented trial, protocol_name: T-1}
adam:
  specs: [adsl.yaml, adxx.yaml]
