# Installed only by packages that were built with INPUT.
# An enforced Composition does not bind a team that names an earlier revision, or another's.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: function-opensearch-revisions
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [opensearch.fn.crossplane.io]
      apiVersions: ["*"]
      operations: [CREATE, UPDATE]
      resources: [opensearchclusterclaims, opensearchinstances]
  variables:
  - name: now
    expression: object.spec.?crossplane.orValue(object.spec)
  - name: before
    expression: "oldObject == null ? {} : oldObject.spec.?crossplane.orValue(oldObject.spec)"
  validations:
  - expression: >-
      ['compositionRevisionRef', 'compositionRevisionSelector'].all(field,
        !(field in variables.now) || field in variables.before && variables.before[field] == variables.now[field]) ||
      authorizer.group('apiextensions.crossplane.io').resource('compositions').check('update').allowed()
    message: the platform chooses a cluster's composition revision; remove compositionRevisionRef and compositionRevisionSelector
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: function-opensearch-revisions
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  policyName: function-opensearch-revisions
  validationActions: [Deny]
---
# An upgrade that was built without INPUT would lift every limit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: function-opensearch-input
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchLabels:
        opensearch.fn.crossplane.io/enforced: "true"
    resourceRules:
    - apiGroups: [apiextensions.crossplane.io]
      apiVersions: ["*"]
      operations: [UPDATE]
      resources: [compositions]
  validations:
  - expression: "'opensearch.fn.crossplane.io/enforced' in object.metadata.?labels.orValue({})"
    message: this would drop the platform's input; build the packages with INPUT, or first delete ValidatingAdmissionPolicyBinding function-opensearch-input
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: function-opensearch-input
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  policyName: function-opensearch-input
  validationActions: [Deny]
