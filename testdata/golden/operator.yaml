---
status:
  failed: false
  message: HelmRelease opensearch-operator-system/opensearch-operator is being created.
  phase: Installing
  ready: false
  reason: Installing
  version: ""
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    crossplane.io/composition-resource-name: helm-release
    opensearch.fn.crossplane.io/owner: XOpenSearchOperator//opensearch-operator
  name: opensearch-operator
  namespace: opensearch-operator-system
spec:
  chart:
    spec:
      chart: opensearch-operator
      sourceRef:
        kind: HelmRepository
        name: opensearch-operator
        namespace: opensearch-operator-system
      version: 3.0.14
  driftDetection:
    mode: enabled
  install:
    strategy:
      name: RetryOnFailure
      retryInterval: 1m0s
  interval: 10m0s
  postRenderers:
  - kustomize:
      patches:
      - patch: |
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata:
            name: any
            annotations:
              helm.sh/resource-policy: keep
        target:
          kind: CustomResourceDefinition
  releaseName: opensearch-operator
  storageNamespace: opensearch-operator-system
  targetNamespace: opensearch-operator-system
  upgrade:
    strategy:
      name: RetryOnFailure
      retryInterval: 1m0s
  values:
    fullnameOverride: opensearch-operator
    installCRDs: true
    webhook:
      enabled: false
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    crossplane.io/composition-resource-name: helm-repository
    opensearch.fn.crossplane.io/owner: XOpenSearchOperator//opensearch-operator
  name: opensearch-operator
  namespace: opensearch-operator-system
spec:
  interval: 1h0m0s
  url: https://opensearch-project.github.io/opensearch-k8s-operator/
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
apiVersion: protection.crossplane.io/v1beta1
kind: Usage
metadata:
  annotations:
    crossplane.io/composition-resource-name: namespace-usage
    opensearch.fn.crossplane.io/owner: XOpenSearchOperator//opensearch-operator
  name: opensearch-operator-namespace
  namespace: opensearch-operator-system
spec:
  by:
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    resourceRef:
      name: opensearch-operator
  of:
    apiVersion: v1
    kind: Namespace
    resourceRef:
      name: opensearch-operator-system
      namespace: ""
