import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** HDFS and YARN on loopback, until killed. Arguments: a folder, and a user who gets a home on HDFS. */
public class MiniCluster {
  public static void main(String[] arguments) {
    try {
      serve(arguments[0], arguments[1]);
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1); // the servers that did start would keep the JVM alive
    }
  }

  static void serve(String folder, String user) throws Exception {
    System.setProperty("test.build.data", folder);
    Configuration conf = new YarnConfiguration();
    conf.set("hadoop.tmp.dir", folder + "/tmp");
    conf.set("dfs.replication", "1");
    FileSystem hdfs = new MiniDFSCluster.Builder(conf, new File(folder, "hdfs")).build().getFileSystem();
    hdfs.mkdirs(new Path("/user/" + user));
    hdfs.setOwner(new Path("/user/" + user), user, user);

    for (String service : new String[] {"resourcemanager", "nodemanager"}) {
      conf.set("yarn." + service + ".hostname", "localhost");
      conf.set("yarn." + service + ".bind-host", "127.0.0.1");
    }
    conf.set("yarn.minicluster.yarn.nodemanager.resource.memory-mb", "8192");
    conf.set("yarn.nodemanager.disk-health-checker.enable", "false");
    conf.set("yarn.nodemanager.env-whitelist", "JAVA_HOME,PATH,LANG");
    conf.set("yarn.scheduler.capacity.root.queues", "default");
    conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
    conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
    MiniYARNCluster yarn = new MiniYARNCluster("yarn", 1, 1, 1);
    yarn.init(conf);
    yarn.start();
    yarn.waitForNodeManagersToConnect(600_000);

    Configuration client = new Configuration(false);
    for (String key : new String[] {
      "fs.defaultFS", "dfs.replication", "yarn.resourcemanager.address", "yarn.resourcemanager.scheduler.address",
      "yarn.resourcemanager.webapp.address"
    }) {
      client.set(key, yarn.getConfig().get(key));
    }
    for (String name : new String[] {"core-site.xml", "yarn-site.xml"}) {
      try (OutputStream file = new FileOutputStream(folder + "/conf/" + name)) {
        client.writeXml(file);
      }
    }
    new File(folder, "conf/ready").createNewFile();
    Thread.currentThread().join();
  }
}
