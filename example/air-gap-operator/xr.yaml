# The chart comes from a mirror, and with composition.yaml so does the image.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchOperator
metadata:
  name: opensearch-operator
spec:
  repositoryURL: oci://registry.corp.internal/charts
