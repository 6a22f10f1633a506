apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: opensearch-operator-air-gap
spec:
  compositeTypeRef:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchOperator
  mode: Pipeline
  pipeline:
  - step: opensearch
    functionRef:
      name: function-opensearch
    input:
      apiVersion: opensearch.fn.crossplane.io/v1beta1
      kind: Input
      environment:
        imageRegistry: registry.corp.internal/hub
