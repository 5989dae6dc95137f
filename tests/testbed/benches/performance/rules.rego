# The two rules that need no facts, for conftest.
package main

warn contains message if {
	input.kind == "CronJob"
	not input.spec.startingDeadlineSeconds
	message := sprintf("%s has no startingDeadlineSeconds", [input.metadata.name])
}

deny contains message if {
	input.kind == "Deployment"
	input.spec.replicas > 1
	some container in input.spec.template.spec.containers
	some argument in container.args
	regex.match(`(?i)^--certificatesresolvers\.[^.]+\.acme\.`, argument)
	message := sprintf("%s holds an ACME resolver and has %d replicas", [input.metadata.name, input.spec.replicas])
}
