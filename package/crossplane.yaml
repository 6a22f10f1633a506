apiVersion: meta.pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-opensearch
  annotations:
    meta.crossplane.io/maintainer: Functionopensearch maintainers
    meta.crossplane.io/source: github.com/functionopensearch/function-opensearch
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: Composes OpenSearch clusters and their operator, and says why one is stuck.
    meta.crossplane.io/readme: |
      This function turns a short claim into an OpenSearch cluster with TLS, users,
      backups and alerts. It refuses an edit that would lose data. Install
      configuration-opensearch for its XRDs and Compositions.
    friendly-name.meta.crossplane.io: OpenSearch function
  labels:
    app.kubernetes.io/part-of: function-opensearch
spec:
  capabilities: [composition]
  crossplane:
    version: ">=v2.0.0-0"
