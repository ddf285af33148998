package dev.ville.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class GroupLoadsTest {

    @Test
    void aLoadHasEndedWhenItIsReturnedAndKeepsItsFailure() {
        var failure = new IllegalStateException("damaged");
        Supplier<CompletableFuture<String>> slow = () -> CompletableFuture.supplyAsync(
                () -> {
                    throw failure;
                },
                CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));

        var mended = (Supplier<?>) GroupLoads.oneAtATime(Supplier.class, slow);

        var load = (CompletableFuture<?>) mended.get();
        assertThat(load).isCompletedExceptionally();
        assertThatThrownBy(load::join).hasCause(failure);
    }
}
