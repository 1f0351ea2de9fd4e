# shellcheck shell=bash
# The launcher's mpirun command. It configures Open MPI through the environment, so the user's own settings win.

default_to() {
    [ -n "${!1+set}" ] || export "$1=$2"
}

# How many hosts a private fabric needs for mpirun's arguments.
mpi_hosts() {
    local ranks=0
    while [ $# -gt 1 ]; do
        [[ ! $1 =~ ^--?(n|np|c)$ || ! $2 =~ ^[1-9][0-9]{0,5}$ ]] || ranks=$((ranks + $2))
        shift
    done
    echo $((ranks < 4 ? 4 : ranks > 254 ? 254 : ranks))
}

# Takes the fabric's directory.
configure_mpi() {
    local version
    version=$(mpirun --version 2>&1)
    [[ $version == *"Open MPI"* || $version == *OpenRTE* ]] ||
        fail "this needs Open MPI's mpirun; run: sudo apt-get install openmpi-bin"
    # One rank to a host, until there are more ranks than hosts. Only the hosts in use get a daemon.
    default_to OMPI_MCA_orte_default_hostfile "$1/mpi-hosts"
    default_to OMPI_MCA_rmaps_base_mapping_policy node:oversubscribe
    default_to OMPI_MCA_state_novm_select 1
    default_to OMPI_MCA_plm_rsh_agent "muslin rsh"
    default_to OMPI_MCA_oob_tcp_if_include lo
    # All hosts share the machine's cores. Yielding works only within one session, so the daemons stay in ours.
    default_to OMPI_MCA_hwloc_base_binding_policy none
    default_to OMPI_MCA_mpi_yield_when_idle 1
    default_to OMPI_MCA_orte_leave_session_attached 1
    # Without these, Open MPI and UCX quietly use TCP.
    default_to OMPI_MCA_pml ucx
    default_to OMPI_MCA_osc ucx
    default_to OMPI_MCA_btl self,vader
    # These would look for an Omni-Path adapter's own device file, which only a real one has.
    default_to OMPI_MCA_mtl ^psm,psm2,ofi
    default_to OMPI_MCA_opal_common_ucx_devices any
    default_to UCX_TLS rc_verbs,ud_verbs,sm,self
    # Regions need no shielding from fork here, and it would split their mappings and so keep them off huge pages.
    default_to UCX_IB_FORK_INIT n
}
