# For Backstage.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: function-opensearch
  description: OpenSearch clusters on Kubernetes, from a short Crossplane claim.
  tags: [crossplane, opensearch, kubernetes]
  annotations:
    github.com/project-slug: functionopensearch/function-opensearch
spec:
  type: service
  lifecycle: experimental
  owner: platform
  providesApis: [opensearch-cluster]
---
apiVersion: backstage.io/v1alpha1
kind: API
metadata:
  name: opensearch-cluster
  description: The spec and status of an OpenSearchClusterClaim.
spec:
  type: json-schema
  lifecycle: experimental
  owner: platform
  definition:
    $text: ./schemas/opensearchclusterclaim_v1alpha1.json
