#include "arena/sandbox/obstacles.hpp"

#include "common/system/machine.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sandbox {

Obstacle obstacle_behind(std::string_view complaint, const std::filesystem::path& root) {
  constexpr std::size_t absent = -1;
  const auto setting = [&](const char* name) { return kernel_figure((root / "proc/sys" / name).c_str(), "", absent); };
  const auto says = [&](std::string_view words) { return complaint.find(words) != std::string_view::npos; };
  const auto because = [&](std::string_view cause) { return formatted("{} ({})", cause, complaint); };
  const auto by_sysctl = [&](std::string_view assignment) -> Obstacle {
    return {because("user namespaces are switched off"),
            formatted("run: echo {} | sudo tee /etc/sysctl.d/60-userns.conf && sudo sysctl --system", assignment)};
  };

  if (says("is not installed")) return {"bubblewrap (bwrap) is not installed", "install the package bubblewrap"};
  if (setting("kernel/unprivileged_userns_clone") == 0) return by_sysctl("kernel.unprivileged_userns_clone=1");
  if (setting("user/max_user_namespaces") == 0) return by_sysctl("user.max_user_namespaces=15000");

  // AppArmor lets the namespace be made, and denies the first thing that is done in it.
  const std::size_t restricts = setting("kernel/apparmor_restrict_unprivileged_userns");
  const bool is_powerless = says("uid map: Permission denied") || says("RTM_NEWADDR: Operation not permitted");
  std::error_code ignored;
  const bool in_container = exists(root / ".dockerenv", ignored) || exists(root / "run/.containerenv", ignored);
  if (is_powerless ? restricts != 0 : restricts == 1 && !in_container)
    return {because("AppArmor restricts user namespaces, as it does by default from Ubuntu 24.04 on"),
            "allow them for bubblewrap alone: echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) "
            "{ userns, }' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"};

  const std::string docker_options =
      "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined";
  if (says("mount proc")) return {because(masked_proc().cause), masked_proc().remedy};
  if (in_container)
    return {because("this container forbids new namespaces or mounts"), "start it with: docker run " + docker_options};
  return {std::string{complaint},
          "allow unprivileged user namespaces; for a container, that is: docker run " + docker_options};
}

Obstacle masked_proc() {
  return {"parts of /proc are masked, as in a Docker container, so a sandbox cannot have its own",
          "start the container with --security-opt systempaths=unconfined (Podman: --security-opt unmask=ALL)"};
}

}  // namespace seedjudge::sandbox
