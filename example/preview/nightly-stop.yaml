# Stops the claim in xr.yaml each evening, and starts it on weekday mornings.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: preview-hours
  namespace: shop
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: preview-hours
  namespace: shop
rules:
- apiGroups: [opensearch.fn.crossplane.io]
  resources: [opensearchclusterclaims]
  resourceNames: [preview]
  verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: preview-hours
  namespace: shop
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: preview-hours}
subjects:
- {kind: ServiceAccount, name: preview-hours, namespace: shop}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: preview-stop
  namespace: shop
spec:
  schedule: "0 20 * * *"
  timeZone: Europe/Berlin
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccountName: preview-hours
          restartPolicy: OnFailure
          securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
          containers:
          - name: kubectl
            image: registry.k8s.io/kubectl:v1.34.3
            args: [patch, opensearchclusterclaim, preview, --field-manager=nightly, --type=merge, '--patch={"spec": {"stopped": true}}']
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: preview-start
  namespace: shop
spec:
  schedule: "0 7 * * 1-5"
  timeZone: Europe/Berlin
  jobTemplate:
    spec:
      template:
        spec:
          serviceAccountName: preview-hours
          restartPolicy: OnFailure
          securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
          containers:
          - name: kubectl
            image: registry.k8s.io/kubectl:v1.34.3
            args: [patch, opensearchclusterclaim, preview, --field-manager=nightly, --type=merge, '--patch={"spec": {"stopped": false}}']
            securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
