# Dashboards behind an Ingress, and the API behind a load balancer.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  profile: production
  storage:
    size: 100Gi
  tls:
    source: cert-manager
    issuerName: platform-ca
    issueAdminCertificate: true
  dashboards:
    enabled: true
    replicas: 2
  expose:
    api:
      type: LoadBalancer
      host: api.search.example.com
      sourceCidrs: [203.0.113.0/24]
    dashboards:
      type: Ingress
      host: dashboards.search.example.com
      className: nginx
