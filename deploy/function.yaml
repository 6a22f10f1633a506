# The Configuration would install the function by itself. Naming it here gives it
# the runtime below, and lets an edit upgrade it.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  # Crossplane derives this name from the package's path, and the Compositions
  # refer to it.
  name: platform-function-opensearch
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  package: registry.example.com/platform/function-opensearch:v0.1.0
  runtimeConfigRef:
    name: function-opensearch
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-opensearch
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          containers:
          - name: package-runtime
            resources:
              requests: {cpu: 100m, memory: 64Mi}
              limits: {memory: 256Mi}
            # The kubelet has no client certificate, so it cannot use gRPC health.
            readinessProbe:
              tcpSocket: {port: 9443}
            securityContext:
              allowPrivilegeEscalation: false
              readOnlyRootFilesystem: true
              capabilities:
                drop: [ALL]
