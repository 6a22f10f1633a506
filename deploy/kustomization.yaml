# make xpkg writes a copy to dist/deploy, with your registry and version in it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- rbac.yaml
- team-roles.yaml
- claim-binding-policy.yaml
- deletion-policy.yaml
- function.yaml
- configuration.yaml
- operator.yaml
