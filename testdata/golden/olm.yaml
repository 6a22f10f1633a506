---
status:
  failed: false
  message: Subscription opensearch-operator-system/opensearch-operator is being created.
  phase: Installing
  ready: false
  reason: Installing
  version: ""
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace
    opensearch.fn.crossplane.io/owner: XOpenSearchOperator//opensearch-operator
  labels:
    pod-security.kubernetes.io/enforce: baseline
  name: opensearch-operator-system
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: operator-group
    opensearch.fn.crossplane.io/owner: XOpenSearchOperator//opensearch-operator
  name: opensearch-operator
  namespace: opensearch-operator-system
spec: {}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  annotations:
    crossplane.io/composition-resource-name: subscription
    opensearch.fn.crossplane.io/owner: XOpenSearchOperator//opensearch-operator
  name: opensearch-operator
  namespace: opensearch-operator-system
spec:
  channel: stable
  installPlanApproval: Manual
  name: opensearch-operator
  source: platform-catalog
  sourceNamespace: olm
