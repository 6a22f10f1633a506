# Installs the operator unless it is there. Deleting this uninstalls nothing.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchOperatorBootstrap
metadata:
  name: shop
spec: {}
