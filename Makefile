CARGO ?= cargo
TARGET := $(or $(CARGO_TARGET_DIR),target)
export PATH := $(CURDIR)/.tools/bin:$(PATH)
CLUSTER := fleet
ARCH := $(shell uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
# Its scheduler retries fewer pods than that of the usual version, and conda-forge has its kubelet.
OLD_KUBERNETES := 1.34.3

.PHONY: help demo playground test test-old test-twins test-controllers test-yunikorn test-nodes test-browser test-image test-proxies bench fuzz lint image dist manifests docs tools

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Send the examples to a real gate on loopback; needs only Rust
	$(CARGO) build --locked --bin placegate --example demo
	@$(TARGET)/debug/examples/demo

playground: tools ## Run a practice cluster behind the gate, until Ctrl-C; CLUSTER=before-placegate or gpu-cluster picks another
	$(CARGO) build --locked --bin placegate --example playground
	@$(TARGET)/debug/examples/playground $(CLUSTER)

test: tools ## Run every test, including those against a real control plane; KUBERNETES_VERSION=1.31 picks another
	$(CARGO) test --locked --no-fail-fast --features cluster-tests

test-old: export KUBERNETES_VERSION = $(OLD_KUBERNETES)
test-old: tools ## Run the tests that depend most on the scheduler, on Kubernetes 1.34
	$(CARGO) test --locked --features cluster-tests --test cluster -- control_plane:: revision_scope::

test-twins: tools ## Play random operations on two clusters, one behind the gate; SEEDS=1-20 picks them
	$(CARGO) test --locked --features long-tests --test twins -- --nocapture

# Its tests mostly wait, so they all run at once.
test-controllers: tools ## Run the gate beside the real Flux, Flagger, Argo Rollouts and KEDA; QUICK=1 runs CI's part
	scripts/neighbours.sh flux flagger $(if $(QUICK),,helm-controller argo-rollouts keda)
	$(CARGO) --config 'target."cfg(unix)".runner="scripts/loopback-only.sh"' test --locked \
		--features long-tests --test controllers -- --test-threads=32 $(if $(QUICK),flux:: flagger::,$(ONLY))
	$(if $(QUICK)$(ONLY),,$(CARGO) --config 'target."cfg(unix)".runner="scripts/loopback-only.sh"' test --locked \
		--features cluster-tests --test render -- --ignored real_flux)

test-yunikorn: tools ## Run the gate beside the real YuniKorn, Knative, Kueue and operators; QUICK=1 runs CI's part
	scripts/neighbours.sh yunikorn knative $(if $(QUICK),,operators kueue)
	$(CARGO) --config 'target."cfg(unix)".runner="scripts/loopback-only.sh"' test --locked \
		--features yunikorn-tests --test yunikorn -- --test-threads=1 \
		$(if $(QUICK),--skip slow_ --skip operators::) $(ONLY)

test-nodes: export KUBERNETES_VERSION = $(OLD_KUBERNETES)
test-nodes: tools ## Install, upgrade, drain and cut the power on real kubelets; needs root; QUICK=1 runs CI's part
	@tests/nodes/run.sh --check
	scripts/tools.sh kubelet kube-proxy
	@# With the example, this is the build that `make demo` has made already.
	$(CARGO) build --locked --bin placegate --example demo
	tests/nodes/run.sh

test-browser: tools ## Use the page of `fleet --output html` in Chromium; CHROMIUM names another binary
	$(CARGO) test --locked --features long-tests --test browser

test-image: tools ## Serve a real API server from the image, run by podman
	ARCHS=$(ARCH) scripts/image.sh
	$(CARGO) test --locked --features image-tests --test cluster image::

test-proxies: ## Compare the ACME detector with the real Caddy and Traefik; needs Linux's unshare and ip
	scripts/tools.sh caddy traefik
	PLACEGATE_PROXIES=$(CURDIR)/.tools/bin $(CARGO) test --locked --package placegate-proxy --lib \
	  --config 'target."cfg(unix)".runner = "unshare --map-root-user --net"'

bench: tools ## Measure the release binary; choose rows as in ROWS="latency check"
	scripts/tools.sh conftest
	binary=$$(ARCHS=$(ARCH) bash -ec 'source scripts/release.sh; static_binaries') && GATE_BINARY=$$(realpath "$$binary") \
		$(CARGO) bench --locked --package placegate-testbed --bench performance -- $(ROWS)

fuzz: ## Fuzz each parser for three minutes
	scripts/tools.sh kubectl
	scripts/fuzz.sh

lint: ## Run rustfmt, clippy and shellcheck
	scripts/tools.sh shellcheck
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	shellcheck .ci/run scripts/*.sh tests/nodes/*.sh

image: ## Build the container image, for amd64 and arm64
	scripts/image.sh

dist: ## Build the binaries, the image, the chart and the air-gap bundles into dist/
	scripts/tools.sh helm
	scripts/dist.sh

manifests: ## Regenerate the CRD and manifests/install.yaml
	scripts/tools.sh helm
	scripts/generate-manifests.sh

docs: ## Regenerate the reference pages in docs/reference
	UPDATE_DOCS=1 $(CARGO) test --locked --features cluster-tests --package placegate --package placegate-webhook \
		--lib --test cli the_page_of_

tools:
	@scripts/tools.sh
