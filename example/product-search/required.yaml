apiVersion: v1
kind: ConfigMap
metadata:
  name: catalog-words
  namespace: shop
data:
  synonyms.txt: |
    sofa, couch
    tv, television
