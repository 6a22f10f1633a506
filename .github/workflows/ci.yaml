name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      with:
        persist-credentials: false
    - name: Get the CRDs of operator chart 3.0.2
      uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      with:
        repository: opensearch-project/opensearch-k8s-operator
        ref: 6f6eab8a35cbf22c756d48ffaf44f37ae8401eb2
        sparse-checkout: charts/opensearch-operator/files
        path: .cache/operator
        persist-credentials: false
    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version: "1.26"
        check-latest: true
        cache-dependency-path: "**/go.sum"
    - name: Install micromamba
      run: |
        "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/mamba" --override-channels --channel conda-forge micromamba=2
        echo "$RUNNER_TEMP/mamba/bin" >> "$GITHUB_PATH"
        sudo apt-get update --quiet
    - run: .ci/run
      env:
        OPENSEARCH_CRDS: ${{ github.workspace }}/.cache/operator/charts/opensearch-operator/files
