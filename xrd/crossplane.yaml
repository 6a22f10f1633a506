# make xpkg fills in the dependency's registry and version.
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-opensearch
  annotations:
    meta.crossplane.io/maintainer: Functionopensearch maintainers
    meta.crossplane.io/source: github.com/functionopensearch/function-opensearch
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: OpenSearch clusters for application teams, through the official operator.
    meta.crossplane.io/readme: |
      This package has the XRDs and Compositions of OpenSearchClusterClaim,
      OpenSearchInstance, XOpenSearchCluster, XOpenSearchOperator and
      OpenSearchOperatorBootstrap. Crossplane also needs the ClusterRole in the
      project's deploy directory, and Flux 2.7 or later to install the operator.
    friendly-name.meta.crossplane.io: OpenSearch
  labels:
    app.kubernetes.io/part-of: function-opensearch
spec:
  crossplane:
    version: ">=v2.0.0-0"
  dependsOn:
  - apiVersion: pkg.crossplane.io/v1
    kind: Function
    package: registry.example.com/platform/function-opensearch
    version: ">=v0.1.0"
