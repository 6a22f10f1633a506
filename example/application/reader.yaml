# Searches as the user catalog-storefront, and trusts only the cluster's CA.
apiVersion: batch/v1
kind: Job
metadata:
  name: storefront
  namespace: shop
spec:
  template:
    spec:
      restartPolicy: OnFailure
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: search
        image: curlimages/curl:8.11.1
        workingDir: /bindings/opensearch
        command:
        - sh
        - -c
        - curl --silent --show-error --fail-with-body --cacert ca.crt --user "$(cat username):$(cat password)" "$(cat uri)/products*/_search"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
        volumeMounts:
        - name: opensearch
          mountPath: /bindings/opensearch
          readOnly: true
      volumes:
      - name: opensearch
        secret:
          secretName: catalog-storefront-connection
