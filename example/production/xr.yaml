# A cluster that outlives its XR, with the platform's CA, backups and monitoring.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: evidence
spec:
  namespace: search-system
  profile: production
  nodes: 3
  lifecycle: external-retain
  storage:
    size: 100Gi
    storageClassName: fast-expandable
  adminCredentialsSecret:
    name: evidence-admin-credentials
  dashboardCredentialsSecret:
    name: evidence-dashboards-credentials
  tls:
    source: cert-manager
    secretName: evidence-http-tls
    adminSecretName: evidence-admin-tls
    adminDn: [CN=opensearch-admin]
    issuerName: platform-ca
    issuerKind: ClusterIssuer
    dnsNames: [evidence.search.example.com]
  snapshots:
    repository: snapshots
    bucket: evidence-search
    endpoint: https://s3.example.com
    credentialsSecret:
      name: snapshot-credentials
    credentialKeys:
      accessKey: accessKey
      secretKey: secretKey
  networkPolicy:
    enabled: true
    operatorNamespace: opensearch-operator-system
    ingressNamespaceLabels:
      kubernetes.io/metadata.name: application-system
    egressCidrs: [10.0.0.0/8]
    # Nodes download the S3 plugin and the exporter at every start.
    allowPluginDownloads: true
  monitoring: true
