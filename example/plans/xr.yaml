# A claim under platform.yaml.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: orders
  namespace: shop
spec:
  plan: small
