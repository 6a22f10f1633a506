# Stands in for the operator's chart, which also templates its CRDs.
apiVersion: v2
name: opensearch-operator
version: 3.0.14
