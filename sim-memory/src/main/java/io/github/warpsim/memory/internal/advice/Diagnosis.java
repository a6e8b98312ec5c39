package io.github.warpsim.memory.internal.advice;

/** Why a pattern is costly, and what to do about it. */
record Diagnosis(String cause, String cure) {}
