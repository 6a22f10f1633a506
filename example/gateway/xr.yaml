# The API and Dashboards behind a shared Gateway, which verifies both.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  storage:
    size: 20Gi
  networkPolicy:
    enabled: true
  dashboards:
    enabled: true
  expose:
    api:
      type: Gateway
      host: search.example.com
      gateway: {name: public, namespace: gateways}
    dashboards:
      type: Gateway
      host: dashboards.example.com
      gateway: {name: public, namespace: gateways}
