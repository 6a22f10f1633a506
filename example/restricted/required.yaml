apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchOperator
metadata:
  name: opensearch-operator
spec:
  podSecurity: restricted
status:
  ready: true
  version: 3.0.14
