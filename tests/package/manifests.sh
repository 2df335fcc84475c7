#!/usr/bin/env bash
# manifests.sh INSTALL_YAML: checks server/agones against a real API server, in a network namespace of its own.
# INSTALL_YAML is install/yaml/install.yaml of an Agones release, which has its resource definitions.
# It needs etcd, kube-apiserver, kubectl, openssl and jq in PATH.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/lib/checks.sh
source "$checkout/tools/lib/checks.sh"
if [[ ${1:-} != --inside ]]; then
    isolated 300 "$0" --inside "$(realpath "${1:?usage: manifests.sh INSTALL_YAML}")"
    exit
fi

manifests=$checkout/server/agones
enter_work_folder
ip link set lo up
openssl genrsa -out accounts.key 2048 2>/dev/null
echo 'token,admin,1,system:masters' >tokens.csv
etcd --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 &>etcd.log &
kube-apiserver --etcd-servers http://127.0.0.1:2379 --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --endpoint-reconciler-type none --cert-dir certificates --token-auth-file tokens.csv \
    --service-account-{key-file,signing-key-file}=accounts.key --service-account-issuer test \
    --disable-admission-plugins ServiceAccount &>api.log &
kube=(kubectl --server https://127.0.0.1:6443 --token token --certificate-authority certificates/apiserver.crt --cache-dir cache)
eventually "${kube[@]}" get namespace default || fail "the API server does not start"

awk -v RS='\n---\n' -v ORS='\n---\n' '/(^|\n)kind: CustomResourceDefinition/' "$2" | "${kube[@]}" create -f - >/dev/null
"${kube[@]}" wait --for condition=established --all customresourcedefinitions >/dev/null

accepts() {
    "${kube[@]}" create --dry-run=server --validate=strict -f - "$@" 2>refusal.log
}
for name in fleet autoscaler; do accepts <"$manifests/$name.yaml" || fail "$name.yaml is refused"; done
! sed 's/containerPort/containerPrt/' "$manifests/fleet.yaml" | accepts || fail "a misspelt field passes"
! sed 's/type: Buffer/type: Bufer/' "$manifests/autoscaler.yaml" | accepts || fail "a misspelt policy passes"

# The pod itself, under Kubernetes' strictest standard.
"${kube[@]}" label namespace default pod-security.kubernetes.io/enforce=restricted >/dev/null
accepts -o json <"$manifests/fleet.yaml" |
    jq '.spec.template.spec.template | .apiVersion = "v1" | .kind = "Pod" | .metadata.name = "server"' >pod.json
accepts <pod.json || fail "the pod is refused"
! jq 'del(.spec.securityContext)' pod.json | accepts || fail "a pod that may run as root passes"
echo "The manifests are valid"
