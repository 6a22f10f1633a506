# The operator through Operator Lifecycle Manager, with each install approved.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchOperator
metadata:
  name: opensearch-operator
spec:
  installer: olm
  olm:
    catalogSource: platform-catalog
    catalogNamespace: olm
    channel: stable
    installPlanApproval: Manual
