# `make help` lists the targets. Programs and build output go under .cache and dist.

VERSION ?= v0.0.0-dev
STAND_IN_REGISTRY := registry.example.com/platform
XR ?= example/production/xr.yaml

BIN := .cache/bin
# Crossplane and Flux need a newer Go than the function does.
TOOLS_GO := go1.27.3
export CGO_ENABLED := 0

KUBERNETES := .cache/kubernetes
LINTERS := .cache/lint
OPENSEARCH := $(foreach version,3.5.0 2.19.1,.cache/opensearch-$(version) .cache/security-$(version))
CONTROL_PLANE := $(KUBERNETES) $(addprefix $(BIN)/,crossplane crossplane-core helm-controller source-controller)

.PHONY: help build render test generate check-generated lint mutants integration e2e live fuzz bench fleet xpkg push clean

help:
	@sed -n 's/^## //p' $(MAKEFILE_LIST)

## build        the function, as .cache/bin/function-opensearch
build:
	@go build -trimpath -ldflags '-X main.version=$(VERSION) -X main.image=$(or $(REGISTRY),$(STAND_IN_REGISTRY))/function-opensearch:$(VERSION)' -o $(BIN)/function-opensearch .

## render       print the manifests of XR; also takes INPUT, COMPOSITION, OBSERVED and REQUIRED
render: $(BIN)/crossplane $(BIN)/crossplane-core build
	@go build -trimpath -o $(BIN)/render ./hack/render
	@$(BIN)/render --input="$$INPUT" --composition="$$COMPOSITION" --observed="$$OBSERVED" --required="$$REQUIRED" -- "$$XR"
export XR INPUT COMPOSITION OBSERVED REQUIRED PULL_SECRET

## test         every test that needs only Go
test:
	@test -n "$$OPENSEARCH_CRDS" || echo "OPENSEARCH_CRDS is not set, so the checks against the operator's CRDs are skipped." >&2
	go test -trimpath -timeout 20m ./...

## generate     rewrite the XRDs, schemas and API reference from the Go types
generate: $(BIN)/controller-gen
	$(BIN)/controller-gen crd paths=./apis/... paths=./input/... output:crd:dir=.cache/crds
	go run -trimpath ./hack/generate .cache/crds .

GENERATED := xrd package schemas docs/reference.md internal/schema/generated
check-generated:
	@rm -rf .cache/before && mkdir -p .cache/before && tar -cf - $(GENERATED) | tar -xf - -C .cache/before
	@$(MAKE) --no-print-directory generate
	@for path in $(GENERATED); do diff -ru .cache/before/$$path $$path || exit 1; done
	go mod tidy -diff

## lint         go vet, golangci-lint, shellcheck and actionlint
# A shared cache would report the paths of another checkout, which no exclusion matches.
lint: export GOLANGCI_LINT_CACHE := $(abspath .cache/golangci-lint)
lint: $(LINTERS)
	go vet -trimpath -tags e2e,integration,bench,live,mutants ./...
	GOFLAGS="$$(go env GOFLAGS) -trimpath" $(LINTERS)/bin/golangci-lint run
	$(LINTERS)/bin/shellcheck .ci/run
	PATH="$(abspath $(LINTERS))/bin:$$PATH" actionlint

## mutants      take guards out, to see that the properties notice
mutants:
	go test -trimpath -tags mutants -count 1 -timeout 30m -v ./test/mutants $(TESTFLAGS)

## integration  tests against crossplane render, real OpenSearch and promtool
integration: $(OPENSEARCH) $(BIN)/promtool $(BIN)/crossplane $(BIN)/crossplane-core build
	go test -trimpath -tags integration -count 1 -timeout 30m ./test/integration $(TESTFLAGS)

## e2e          tests against a real control plane of loopback processes
e2e: $(CONTROL_PLANE) build
	go test -trimpath -tags e2e -count 1 -timeout 30m -parallel 8 -v ./test/e2e $(TESTFLAGS)

## live         scenarios on the cluster that KUBECONFIG names, with nothing played
live:
	go test -trimpath -tags live -count 1 -timeout 240m -parallel 2 -v ./test/live $(TESTFLAGS)

## fuzz         run each fuzzer for FUZZTIME
FUZZTIME ?= 1m
fuzz:
	for package in . ./internal/server; do for name in $$(go test -trimpath -list '^Fuzz' $$package | grep '^Fuzz'); do \
	  go test -trimpath -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x $$package || exit 1; done; done

## bench        time the plugin and each kind of call, and a reconcile against the template in PEER_TEMPLATE
bench: $(BIN)/function-go-templating build
	go build -trimpath -o $(BIN)/floor ./test/bench/floor
	go test -trimpath -tags bench -count 1 -timeout 20m -v ./test/bench $(TESTFLAGS)
export PEER_TEMPLATE

## fleet        take 1,000 claims to Ready on the e2e control plane, count requests at rest, and weigh unrelated pods
fleet: $(CONTROL_PLANE) build
	go test -trimpath -tags e2e,bench -count 1 -timeout 240m -v -run '^Test(Fleet|Rest|Unrelated)$$' ./test/e2e $(TESTFLAGS)

## xpkg         build the packages into dist, for REGISTRY and VERSION; also takes INPUT and PULL_SECRET
xpkg: $(BIN)/crossplane
	go run -trimpath ./hack/xpkg --registry "$(or $(REGISTRY),$(STAND_IN_REGISTRY))" --version "$(VERSION)" --input="$$INPUT" --pull-secret="$$PULL_SECRET"

## push         build and push the packages to REGISTRY as VERSION; also takes INPUT and PULL_SECRET
push: $(BIN)/crossplane
	$(if $(REGISTRY),,$(error Set REGISTRY, such as REGISTRY=registry.example.com/platform))
	go run -trimpath ./hack/xpkg --registry "$(REGISTRY)" --version "$(VERSION)" --input="$$INPUT" --pull-secret="$$PULL_SECRET" --push

clean:
	rm -rf .cache dist

# Crossplane installs no package that constrains its version unless it knows it.
$(BIN)/crossplane-core: STAMP := -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=v2.4.3
$(BIN)/%: tools/%/go.mod tools/%/go.sum
	@echo "Building $* from source. This happens once, and takes up to 5 minutes on two cores." >&2
	@cd tools/$* && GOTOOLCHAIN=$(TOOLS_GO) go build -buildvcs=false -ldflags '$(STAMP)' -o ../../$@ $$(sed -n 's/^tool //p' go.mod) >&2

# A failed install must not leave a directory that looks finished.
define conda
	@command -v micromamba >/dev/null || { echo "This target installs $(1) from conda-forge, and needs micromamba on PATH." >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge $(1) || { rm -rf $@; exit 1; }
endef

$(KUBERNETES):
	$(call conda,kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd)

$(LINTERS):
	$(call conda,golangci-lint=2.12.2 shellcheck=0.11.0 actionlint=1.7.12)

.cache/opensearch-%:
	$(call conda,opensearch=$* openjdk=21)

# Maven Central has no security plugin for 3.5.0, so the release before is relabelled.
SECURITY_2.19.1 := 2.19.1.0
SECURITY_3.5.0 := 3.4.0.0
.cache/security-%: | .cache/opensearch-%
	@command -v mvn >/dev/null || { echo "This target fetches the security plugin from Maven Central, and needs mvn on PATH." >&2; exit 1; }
	rm -rf $@.new && mkdir -p $@.new && cd $@.new && \
	  mvn --quiet --batch-mode dependency:copy -Dartifact=org.opensearch.plugin:opensearch-security:$(SECURITY_$*):zip -DoutputDirectory=. && \
	  ../opensearch-$*/lib/jvm/bin/jar --extract --file opensearch-security-*.zip && rm opensearch-security-*.zip && \
	  sed -i 's/^opensearch.version=.*/opensearch.version=$*/' plugin-descriptor.properties
	mv $@.new $@

# conda-forge's Prometheus lacks promtool. This unpacks Debian's, and installs nothing.
$(BIN)/promtool:
	@mkdir -p $(BIN)
	if command -v promtool; then ln -s "$$(command -v promtool)" $@; else \
	  cd $(BIN) && apt-get download prometheus && dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x --strip-components 3 ./usr/bin/promtool && rm prometheus_*.deb; fi
