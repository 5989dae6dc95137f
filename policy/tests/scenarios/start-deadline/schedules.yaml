by: live
facts: [{Node: a}]
object: {CronJob: shop/backup}
cases:
  a day that its month lacks never comes:
    object: {spec: {schedule: 0 3 31 2 *}}
    findings: [at spec.schedule | its schedule never matches]
  a named schedule does:
    object: {spec: {schedule: "@monthly"}}
    findings: []
  a day that no month has is for the API server to refuse:
    object: {spec: {schedule: 0 3 32 2 *}}
    findings: []
  so is a step of zero:
    object: {spec: {schedule: 0 3 31/0 2 *}}
    findings: []
