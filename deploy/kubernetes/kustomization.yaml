apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - service.yaml
  - disruption-budget.yaml
  # With the Prometheus Operator:
  # - pod-monitor.yaml
# The map's name holds a hash of the file, so a changed configuration restarts the pods.
configMapGenerator:
  - name: ville
    files: [ville.yaml]
# Build the Dockerfile's two targets, push them to your registry, and name them here.
images:
  - {name: ville-monitor, newName: registry.example.com/ville-monitor, newTag: 0.1.0}
  - {name: ville-trainer, newName: registry.example.com/ville-trainer, newTag: 0.1.0}
