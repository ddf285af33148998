package dev.ville;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages' tests expect no faults, which proves something only if the browser would report them. */
class BrowserTest {
    private static final String PAGE = """
            <!doctype html>
            <meta http-equiv="Content-Security-Policy" content="img-src file:">
            <div id="summary"><p class="card">drawn</p></div>
            <button id="absent" onclick="new Image().src = 'absent.png'"></button>
            <button id="throw" onclick="null.field"></button>
            <button id="forbidden" onclick="new Image().src = 'data:,'"></button>
            <button id="dialog" onclick="alert('hello')"></button>
            """;

    @Test
    void requestsExceptionsBreachesOfPolicyAndDialogsAreNoticed(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.html"), PAGE);
        try (Browser browser = Browser.start(folder)) {
            browser.open(page.toUri(), 360);
            assertThat(browser.evaluate("innerWidth").asInt()).isEqualTo(360);

            browser.click("#absent");
            await().untilAsserted(
                            () -> assertThat(browser.requests).anyMatch(address -> address.endsWith("absent.png")));
            assertThat(browser.faults).isEmpty();

            assertFault(browser, "#throw", "TypeError");
            assertFault(browser, "#forbidden", "Content Security Policy");
            assertFault(browser, "#dialog", "hello");
        }
    }

    private static void assertFault(Browser browser, String button, String part) {
        browser.click(button);
        await().untilAsserted(() -> assertThat(browser.faults).anyMatch(fault -> fault.contains(part)));
    }
}
