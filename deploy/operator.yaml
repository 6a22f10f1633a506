# This kind exists once the Configuration is healthy.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchOperator
metadata:
  name: opensearch-operator
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,SkipDryRunOnMissingResource=true
    argocd.argoproj.io/sync-wave: "1"
    kustomize.toolkit.fluxcd.io/prune: disabled
spec: {}
