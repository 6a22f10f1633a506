name: Live

on:
  workflow_dispatch:
  schedule:
  - cron: "0 3 * * 1"

permissions:
  contents: read

jobs:
  live:
    runs-on: ubuntu-24.04
    timeout-minutes: 270
    strategy:
      fail-fast: false
      matrix:
        chart: [3.0.14, 3.0.2]
    env:
      # The release that a running cluster is upgraded from.
      PREVIOUS: d7a7581
      AWS_ACCESS_KEY_ID: live
      AWS_SECRET_ACCESS_KEY: not-a-secret
    steps:
    - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      with:
        persist-credentials: false
        fetch-depth: 0
    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version: "1.26"
        check-latest: true
        cache-dependency-path: "**/go.sum"
    - name: Start kind, a registry and an S3 store
      run: |
        kind create cluster --wait 5m
        address() { docker inspect --format '{{.NetworkSettings.Networks.kind.IPAddress}}' "$1"; }
        docker run --detach --network kind --name registry registry:3
        docker run --detach --network kind --name store --env AWS_ACCESS_KEY_ID --env AWS_SECRET_ACCESS_KEY chrislusf/seaweedfs:4.00 server -s3
        registry=$(address registry):5000
        {
          echo "REGISTRY=$registry"
          echo "STORE=http://$(address store):8333/backups"
          echo "LISTEN=$(docker inspect --format '{{.NetworkSettings.Networks.kind.Gateway}}' store)"
        } >> "$GITHUB_ENV"
        docker exec kind-control-plane mkdir -p "/etc/containerd/certs.d/$registry"
        echo "[host.\"http://$registry\"]" | docker exec --interactive kind-control-plane cp /dev/stdin "/etc/containerd/certs.d/$registry/hosts.toml"
    - name: Push both releases
      run: |
        make push REGISTRY="$REGISTRY/platform" VERSION=v0.0.2
        git worktree add "$RUNNER_TEMP/previous" "$PREVIOUS"
        ln -s "$PWD/.cache" "$RUNNER_TEMP/previous/.cache"
        make -C "$RUNNER_TEMP/previous" --old-file .cache/bin/crossplane push REGISTRY="$REGISTRY/previous" VERSION=v0.0.1
    - name: Install Crossplane, Flux, the packages and the operator
      env:
        CHART: ${{ matrix.chart }}
      run: |
        echo 's3.bucket.create -name backups' | docker exec --interactive store weed shell
        helm install crossplane crossplane --repo https://charts.crossplane.io/stable --version 2.4.3 --namespace crossplane-system --create-namespace --wait
        helm install flux flux2 --repo https://fluxcd-community.github.io/helm-charts --namespace flux-system --create-namespace --wait \
          --set imageAutomationController.create=false,imageReflectionController.create=false,kustomizeController.create=false,notificationController.create=false
        kubectl apply --server-side -f dist/install.yaml
        kubectl wait --for=condition=Healthy --timeout=5m configuration.pkg/configuration-opensearch
        kubectl wait --for=condition=Established --timeout=2m xrd --all
        kubectl apply -f - <<EOF
        {apiVersion: opensearch.fn.crossplane.io/v1alpha1, kind: XOpenSearchOperator, metadata: {name: opensearch-operator}, spec: {version: $CHART}}
        EOF
        kubectl wait --for=condition=Ready --timeout=10m xopensearchoperator/opensearch-operator
    - run: make live TESTFLAGS="-store $STORE -listen $LISTEN -previous $REGISTRY/previous/function-opensearch:v0.0.1"
