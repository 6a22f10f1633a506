# The platform's one installation of the operator, through Flux.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchOperator
metadata:
  name: opensearch-operator
spec: {}
