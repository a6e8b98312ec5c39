package io.github.warpsim.host.cudart;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.internal.exec.ClusterLimits;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.device.launch.ClusterShapes;
import io.github.warpsim.device.launch.LaunchShape;
import io.github.warpsim.device.module.DeviceKernel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a program has said of one kernel's clusters, and the launches that this allows. */
final class ClusterAttributes {
  final ClusterLimits limits;

  /** The scheduling policy. Both are only preferences, and blocks are always spread here. */
  int scheduling;

  boolean nonPortable;

  private final DeviceKernel kernel;

  /** The required blocks in x, y and z, or zeros. */
  private final int[] required = new int[3];

  ClusterAttributes(DeviceKernel kernel, ClusterLimits limits) {
    this.kernel = kernel;
    this.limits = limits;
    Dim3 compiled = ClusterShapes.required(kernel);
    if (compiled != null) {
      required[0] = compiled.x();
      required[1] = compiled.y();
      required[2] = compiled.z();
    }
  }

  void require(int axis, int blocks) {
    ErrorCode.INVALID_VALUE.unless(blocks >= 0, "a cluster's side is negative");
    ErrorCode.INVALID_VALUE.unless(
        blocks == required[axis] || ClusterShapes.required(kernel) == null,
        "the kernel was compiled for another size of cluster");
    required[axis] = blocks;
  }

  /** Adds the members of {@code cudaFuncAttributes} from {@code clusterDimMustBeSet} on. */
  ByteBuffer describe(ByteBuffer attributes) {
    attributes.putInt(ClusterShapes.isExplicit(kernel) ? 1 : 0);
    Arrays.stream(required).forEach(attributes::putInt);
    return attributes.putInt(scheduling).putInt(nonPortable ? 1 : 0);
  }

  /** Returns the largest cluster that a launch may have. */
  int mostBlocks() {
    return nonPortable
        ? limits.mostBlocks()
        : Math.min(limits.portableBlocks(), limits.mostBlocks());
  }

  /**
   * Returns a launch with the cluster that it or the kernel's attributes state, or fails as CUDA
   * would.
   */
  LaunchShape shape(LaunchShape config, @Nullable Dim3 stated) {
    LaunchShape shape = config.withCluster(stated(stated));
    Dim3 cluster = ClusterShapes.settle(kernel, shape, limits.mostBlocks()).cluster();
    if (cluster != null) {
      requireAllowed(cluster);
    }
    return shape;
  }

  /**
   * Returns the blocks of a cluster as the occupancy call counts them, or 0 if no size is stated.
   */
  long size(LaunchShape config, @Nullable Dim3 stated) {
    Dim3 cluster =
        ClusterShapes.settle(kernel, config.withCluster(stated(stated)), Long.MAX_VALUE).cluster();
    if (cluster == null) {
      return 0;
    }
    requireAllowed(cluster);
    return cluster.count();
  }

  private @Nullable Dim3 stated(@Nullable Dim3 byLaunch) {
    if (ClusterShapes.required(kernel) != null || (required[0] | required[1] | required[2]) == 0) {
      return byLaunch;
    }
    Dim3 own = new Dim3(required[0], required[1], required[2]);
    ErrorCode.INVALID_CLUSTER_SIZE.unless(
        byLaunch == null || byLaunch.equals(own),
        "the attributes of %s require clusters of %s, not %s"
            .formatted(kernel.name(), own, byLaunch));
    return own;
  }

  private void requireAllowed(Dim3 cluster) {
    ErrorCode.INVALID_CLUSTER_SIZE.unless(
        nonPortable || cluster.count() <= limits.portableBlocks(),
        "%s has clusters of %s, and more than %s blocks need cudaFuncAttributeNonPortableClusterSizeAllowed"
            .formatted(kernel.name(), cluster, limits.portableBlocks()));
  }
}
