package dev.ville.deploy;

import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** The manual's table of ACLs, with a user for each command. */
final class Acls {
    private Acls() {}

    /** {@code ownTopic} stands for "your topics". */
    static List<AclBinding> documented(String ownTopic) {
        String section =
                Documents.text("docs/deployment.md").split("### ACLs", -1)[1].split("\n#", -1)[0];
        List<AclBinding> acls = new ArrayList<>();
        for (String row : section.lines().filter(line -> line.startsWith("| `")).toList()) {
            String[] cells =
                    row.replace("`", "").replace("your topics", ownTopic).split(" ?\\| ?", -1);
            ResourceType type = ResourceType.fromString(cells[2].replace(' ', '_'));
            for (String name : cells[3].split(", ", -1)) {
                var resource = new ResourcePattern(
                        type, name.replace("*", ""), name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL);
                for (String operation : cells[4].split(", ", -1)) {
                    acls.add(new AclBinding(
                            resource,
                            new AccessControlEntry(
                                    "User:" + cells[1],
                                    "*",
                                    AclOperation.fromString(operation),
                                    AclPermissionType.ALLOW)));
                }
            }
        }
        return acls;
    }
}
