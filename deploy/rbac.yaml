# What Crossplane needs, beyond its own rules, to compose and look up.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-opensearch:aggregate-to-crossplane
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
rules:
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [batch]
  resources: [cronjobs, jobs]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [ingresses, networkpolicies]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, patch, delete]
# A step that repairs what the operator is stuck on gets a Role for one object.
# With neither escalate nor bind, Crossplane can grant only rights that it has.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebindings, roles]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [delete]
- apiGroups: [opensearch.org]
  resources: [opensearchclusters/status]
  verbs: [patch]
- apiGroups: [opensearch.org]
  resources: [opensearchclusters]
  verbs: [get, list, watch, create, update, patch, delete]
# Clusters of commit d7a7581 have these, until the Configure step has their users.
- apiGroups: [opensearch.org]
  resources: [opensearchroles, opensearchuserrolebindings, opensearchusers]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [cert-manager.io]
  resources: [certificates]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [monitoring.coreos.com]
  resources: [prometheusrules]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [helm.toolkit.fluxcd.io]
  resources: [helmreleases]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [source.toolkit.fluxcd.io]
  resources: [helmrepositories]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [operators.coreos.com]
  resources: [operatorgroups, subscriptions]
  verbs: [get, list, watch, create, update, patch, delete]
# Read to tell readiness, to guard an edit, or to explain a stuck cluster.
- apiGroups: [""]
  resources: [limitranges, persistentvolumeclaims, pods, resourcequotas]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses]
  verbs: [get, list, watch]
- apiGroups: [cert-manager.io]
  resources: [clusterissuers, issuers]
  verbs: [get, list, watch]
- apiGroups: [opensearch.opster.io]
  resources: [opensearchclusters]
  verbs: [get, list, watch]
- apiGroups: [operators.coreos.com]
  resources: [clusterserviceversions, installplans]
  verbs: [get, list, watch]
