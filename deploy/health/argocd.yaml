# Merge this into the argocd-cm ConfigMap. It covers all five kinds.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  resource.customizations: |
    "opensearch.fn.crossplane.io/*":
      health.lua: |
        local status = obj.status or {}
        local annotations = obj.metadata.annotations or {}
        if annotations["crossplane.io/paused"] == "true" then
          return {status = "Suspended", message = "Reconciliation is paused."}
        end
        for _, condition in ipairs(status.conditions or {}) do
          -- While Crossplane cannot sync, the phase is stale.
          if condition.type == "Synced" and condition.status == "False" then
            return {status = "Degraded", message = condition.message}
          end
          -- A claim stays Synced while its XR is not, and has only this sign of it.
          if condition.reason == "FatalError" then
            return {status = "Degraded", message = "Crossplane cannot run the function, or apply its answer. Read the Synced condition of the XR."}
          end
          if condition.type == "Synced" and (condition.observedGeneration or obj.metadata.generation) ~= obj.metadata.generation then
            return {status = "Progressing", message = "Crossplane has not seen the last edit."}
          end
        end
        local health = {Ready = "Healthy", Failed = "Degraded", Stopped = "Suspended"}
        return {status = health[status.phase or ""] or "Progressing", message = status.message or "Waiting for a status."}
