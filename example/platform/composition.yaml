apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: opensearch-production
spec:
  compositeTypeRef:
    apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchCluster
  writeConnectionSecretsToNamespace: crossplane-system
  mode: Pipeline
  pipeline:
  - step: opensearch
    functionRef:
      name: function-opensearch
    input:
      apiVersion: opensearch.fn.crossplane.io/v1beta1
      kind: Input
      defaults:
        storage:
          size: 50Gi
          storageClassName: fast-expandable
        tls:
          source: cert-manager
          issuerName: platform-ca
          issueAdminCertificate: true
      fixed:
        profile: production
        nodes: 5
        roles: [cluster_manager, data, ingest]
        networkPolicy:
          enabled: true
      limits:
        maxStorage: 500Gi
        maxMemory: 16Gi
        versions: [3.x]
        storageClasses: [fast-expandable]
        issuers: [platform-ca]
        domains: [search.example.com]
      claims:
        allow: [expose]
      environment:
        commonLabels:
          example.com/service: opensearch
