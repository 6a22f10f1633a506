# Copy healthCheckExprs into the Kustomization that applies your clusters.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: search
  namespace: flux-system
spec:
  interval: 10m
  path: ./search
  prune: true
  wait: true
  timeout: 20m
  sourceRef:
    kind: GitRepository
    name: flux-system
  healthCheckExprs:
  - apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: OpenSearchClusterClaim
    inProgress: >-
      !has(status.conditions) ||
      status.conditions.exists(c, c.type == 'Synced' && has(c.observedGeneration) && c.observedGeneration != metadata.generation)
    failed: >-
      (has(status.failed) && status.failed) ||
      status.conditions.exists(c, c.type == 'Synced' && c.reason == 'ReconcileError' || c.reason == 'FatalError')
    current: has(status.phase) && status.phase in ['Ready', 'Stopped']
  - apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: OpenSearchInstance
    inProgress: >-
      !has(status.conditions) ||
      status.conditions.exists(c, c.type == 'Synced' && has(c.observedGeneration) && c.observedGeneration != metadata.generation)
    failed: >-
      (has(status.failed) && status.failed) ||
      status.conditions.exists(c, c.type == 'Synced' && c.reason == 'ReconcileError' || c.reason == 'FatalError')
    current: has(status.phase) && status.phase in ['Ready', 'Stopped']
  - apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchCluster
    inProgress: >-
      !has(status.conditions) ||
      status.conditions.exists(c, c.type == 'Synced' && has(c.observedGeneration) && c.observedGeneration != metadata.generation)
    failed: >-
      (has(status.failed) && status.failed) ||
      status.conditions.exists(c, c.type == 'Synced' && c.reason == 'ReconcileError' || c.reason == 'FatalError')
    current: has(status.phase) && status.phase in ['Ready', 'Stopped']
  - apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: XOpenSearchOperator
    inProgress: >-
      !has(status.conditions) ||
      status.conditions.exists(c, c.type == 'Synced' && has(c.observedGeneration) && c.observedGeneration != metadata.generation)
    failed: >-
      (has(status.failed) && status.failed) ||
      status.conditions.exists(c, c.type == 'Synced' && c.reason == 'ReconcileError' || c.reason == 'FatalError')
    current: has(status.ready) && status.ready
  - apiVersion: opensearch.fn.crossplane.io/v1alpha1
    kind: OpenSearchOperatorBootstrap
    inProgress: >-
      !has(status.conditions) ||
      status.conditions.exists(c, c.type == 'Synced' && has(c.observedGeneration) && c.observedGeneration != metadata.generation)
    failed: >-
      (has(status.failed) && status.failed) ||
      status.conditions.exists(c, c.type == 'Synced' && c.reason == 'ReconcileError' || c.reason == 'FatalError')
    current: has(status.ready) && status.ready
