package io.github.warpsim.core.internal.engine;
public final class Engine { public Engine(io.github.warpsim.core.Parameters p, io.github.warpsim.core.spi.Architecture a, io.github.warpsim.core.internal.space.Spaces s, java.util.List<io.github.warpsim.core.spi.Advisor> l, EngineOptions o){}
public KernelInfo describe(io.github.warpsim.core.internal.space.ModuleImage m, io.github.warpsim.ptx.Function f){throw new UnsupportedOperationException();}
public LaunchResult launch(Launch l){throw new UnsupportedOperationException();} public void close(){} }
