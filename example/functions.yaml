# For crossplane render: it calls a function that already runs on this machine.
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-opensearch
  annotations:
    render.crossplane.io/runtime: Development
spec:
  package: registry.example.com/platform/function-opensearch:v0.1.0
