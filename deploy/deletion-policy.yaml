# Deleting the Configuration deletes its XRDs, and deleting an XRD deletes every
# cluster of that kind. This stops a prune, or a slip, from doing either.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: function-opensearch-deletion
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchLabels:
        app.kubernetes.io/part-of: function-opensearch
    resourceRules:
    - apiGroups: [apiextensions.crossplane.io, pkg.crossplane.io]
      apiVersions: ["*"]
      operations: [DELETE]
      resources: [compositeresourcedefinitions, configurations]
  validations:
  - expression: "false"
    message: this would delete every OpenSearch cluster; to uninstall, first delete ValidatingAdmissionPolicyBinding function-opensearch-deletion
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: function-opensearch-deletion
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  policyName: function-opensearch-deletion
  validationActions: [Deny]
