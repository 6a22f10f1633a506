apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-opensearch
  labels:
    app.kubernetes.io/part-of: function-opensearch
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  package: registry.example.com/platform/configuration-opensearch:v0.1.0
