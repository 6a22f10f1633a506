---
status:
  failed: false
  message: XOpenSearchOperator opensearch-operator has no status yet. If this lasts,
    read its Synced condition.
  phase: Installing
  ready: false
  reason: WaitingForInstallation
  version: ""
---
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchOperator
metadata:
  annotations:
    crossplane.io/composition-resource-name: installation
    opensearch.fn.crossplane.io/owner: OpenSearchOperatorBootstrap//shop
  name: opensearch-operator
spec: {}
