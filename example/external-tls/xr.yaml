# Certificates from your own PKI. Both Secrets need tls.crt, tls.key and ca.crt.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  lifecycle: external-retain
  storage:
    size: 20Gi
  tls:
    source: secret
    secretName: search-server
    adminSecretName: search-admin
    adminDn: ["CN=admin,O=example"]
