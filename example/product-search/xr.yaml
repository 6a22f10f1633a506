# Product search: synonyms, a template that uses them, and a user each for the
# indexer and the shop. required.yaml has the synonyms.
apiVersion: opensearch.fn.crossplane.io/v1alpha1
kind: OpenSearchClusterClaim
metadata:
  name: catalog
  namespace: shop
spec:
  storage:
    size: 10Gi
  files:
  - name: words
    configMap: catalog-words
  indexTemplates:
  - name: products
    patterns: [products*]
    template:
      settings:
        analysis:
          filter:
            synonyms:
              type: synonym_graph
              synonyms_path: files/words/synonyms.txt
          analyzer:
            with_synonyms:
              tokenizer: standard
              filter: [lowercase, synonyms]
      mappings:
        properties:
          title: {type: text, analyzer: standard, search_analyzer: with_synonyms}
          price: {type: scaled_float, scaling_factor: 100}
  users:
  - name: indexer
    indices: [products*]
    access: write
  - name: storefront
    indices: [products*]
