# Settings, plugins, environment variables and an image of your own.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: XOpenSearchCluster
metadata:
  name: search
spec:
  namespace: search-system
  lifecycle: external-retain
  storage:
    size: 20Gi
  settings:
    indices.query.bool.max_clause_count: "4096"
    action.auto_create_index: "+logs-*,-*"
    reindex.remote.allowlist: '["old.example.com:9200"]'
  plugins: [analysis-icu, analysis-phonetic]
  image:
    name: registry.example.com/search/opensearch
    pullSecrets: [registry]
    preinstalledPlugins: [analysis-icu]
  env:
  - name: TZ
    value: Europe/Lisbon
  serviceAccountName: search
